import numpy as np
import pytest

from perceptron.io.tables.cell_parser import exceeds_exact_digits
from perceptron.io.tables.significant_digits import has_long_floats, widen_floats


@pytest.mark.parametrize(("dtype", "bits_dtype"), [(np.float32, np.uint32), (np.float16, np.uint16)])
def test_widened_floats_equal_their_printed_decimals(dtype, bits_dtype):
    bit_patterns = np.random.default_rng(0).integers(np.iinfo(bits_dtype).max, size=2000, dtype=bits_dtype)
    values = bit_patterns.view(dtype)
    values = np.append(values[np.isfinite(values)], np.array([0, 0.1, np.nan, np.inf], dtype))
    np.testing.assert_array_equal(widen_floats(values), values.astype(str).astype(float))


def test_long_floats_are_those_that_print_with_over_12_digits():
    generator = np.random.default_rng(0)
    for digit_count in (1, 11, 12, 13, 17):
        for exponent in range(-40, 41, 3):
            value = float(f"{generator.uniform(1, 10):.{digit_count - 1}f}e{exponent}")
            assert has_long_floats(np.array([0, np.nan, -value])) == exceeds_exact_digits(repr(value)), value


def test_float32_of_any_magnitude_widens_to_the_decimal_that_it_prints_as():
    generator = np.random.default_rng(0)
    magnitudes = 10.0 ** generator.integers(-20, 12, 5000)
    powers_of_ten = (10.0 ** np.arange(-15, 9)).astype("f4")
    neighbours = [np.nextafter(powers_of_ten, np.float32(limit)) for limit in (0, np.inf)]
    values = np.concatenate([generator.normal(size=5000) * magnitudes, powers_of_ten, *neighbours]).astype(
        "f4"
    )
    assert widen_floats(values).tolist() == [float(str(value)) for value in values]
