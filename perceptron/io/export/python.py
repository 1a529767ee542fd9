"""Export of a model as a Python function that needs only the standard library."""

import keyword
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count

from perceptron.backpropagation import STEP_THRESHOLD
from perceptron.data.dataset import Feature
from perceptron.io.tables.cell_parser import normalize_category
from perceptron.models.model import Model, Unit
from perceptron.models.network import NetworkModel
from perceptron.number_format import Number, format_exact
from perceptron.text_format import UNSAFE_CHARACTER_PATTERN
from perceptron.training.problem import TrainingProblem

# Names that the generated code uses, so no variable may take them.
RESERVED_NAMES = (
    "Decimal Fraction exp float fullmatch int isinstance len max normalize number score scores "
    "sigmoid str sum tanh word"
)
ACTIVATION_EXPRESSIONS = {
    "tanh": "tanh(score)",
    "sigmoid": "sigmoid(score)",
    "relu": "max(0.0, score)",
    "step": f"float(score > {STEP_THRESHOLD})",
    "linear": "score",
}
IMPORT_MODULES = {
    "Decimal": "decimal",
    "Fraction": "fractions",
    "exp": "math",
    "tanh": "math",
    "fullmatch": "re",
    "sub": "re",
    "normalize": "unicodedata",
}

NUMBER_HELPER_SOURCE = '''def number(value):
    """Exact, so that a score of 0 on paper is 0 here too."""
    return Fraction(str(value) if isinstance(value, float) else value)
'''
SIGMOID_HELPER_SOURCE = '''def sigmoid(score):
    """1 / (1 + e^-score), written so that no score overflows."""
    exponential = exp(-abs(score))
    return (1.0 if score >= 0 else exponential) / (1 + exponential)
'''
CATEGORY_HELPER_SOURCE = f'''def word(value):
    """The same for any letter case or padding, and for 1 and 1.0."""
    text = " ".join(normalize("NFKC", str(value)).replace("\\ufeff", "").replace("\\0", "").split())
    text = sub(r"{UNSAFE_CHARACTER_PATTERN}", "?", text)
    text = text.casefold().replace(",", ".")
    if len(text) < 30 and fullmatch(r"[-+]?(\\d+[.]?\\d*|[.]\\d+)(e[-+]?\\d\\d?)?", text):
        return f"{{Decimal(text).normalize() + 0:f}}"
    return text.rstrip(".") or text
'''


def generate_python_source(problem: TrainingProblem, model: Model) -> str:
    """Return a Python module whose function applies the preprocessing of `problem`, and then `model`."""
    signature, *body = _FunctionGenerator(problem, model).generate_lines()
    function = f"{signature}\n" + "".join(f"    {line}\n" if line else "\n" for line in body)
    # The model comes first, for the reader; its helpers are looked up only when it is called.
    definitions = [function]
    if problem.is_exact:
        definitions.append(NUMBER_HELPER_SOURCE)
    if any(feature.category for feature in problem.dataset.schema.features):
        definitions.append(CATEGORY_HELPER_SOURCE)
    if "sigmoid(" in function:
        definitions.append(SIGMOID_HELPER_SOURCE)
    code = "\n\n".join(definitions)
    imports = [
        f"from {module} import {name}\n" for name, module in IMPORT_MODULES.items() if f"{name}(" in code
    ]
    header = '"""A model trained with perceptron-tui."""\n'
    if imports:
        header += "\n" + "".join(imports)
    return f"{header}\n\n{code}"


class _FunctionGenerator:
    """Generates the source of the prediction function, giving each variable a unique name."""

    def __init__(self, problem: TrainingProblem, model: Model) -> None:
        self._problem = problem
        self._model = model
        self._used_names = set(RESERVED_NAMES.split())
        self._category_key_counts = Counter(
            (feature.column, normalize_category(feature.category))
            for feature in problem.dataset.schema.features
        )

    def generate_lines(self) -> Iterator[str]:
        """Yield the function's signature, and then the unindented lines of its body."""
        schema = self._problem.dataset.schema
        is_multiclass = self._problem.learner.is_multiclass
        columns = dict.fromkeys(feature.column for feature in schema.features)
        arguments = {column: self._create_identifier(column) for column in columns}
        function_name = "should_go_outside" if schema.label.lower() == "walk" else "predict"
        yield f"def {function_name}({', '.join(arguments.values())}):"
        result = "the name of the class" if is_multiclass else "the class, 1 or 0"
        if schema.target_columns:
            result = "the predicted number" if len(schema.target_columns) == 1 else "a list of numbers"
        yield f'"""Return {result}. Give yes and no as 1 and 0."""'
        if schema.target_columns:
            yield f"# It predicts {', '.join(map(repr, schema.target_columns))}."
        elif not is_multiclass:
            yield f"# Class 1 is {schema.label!r} = {schema.classes.positive!r}."
        input_lines, input_variables = self._generate_inputs(arguments)
        yield from input_lines
        hidden_lines, input_variables = self._generate_hidden_layers(input_variables)
        yield from hidden_lines
        if schema.target_columns:
            yield from self._generate_numeric_lines(input_variables)
        elif is_multiclass:
            yield from self._generate_multiclass_lines(input_variables)
        else:
            yield from self._generate_binary_lines(input_variables)

    def _generate_inputs(self, arguments: dict[str, str]) -> tuple[list[str], list[str]]:
        """Return the preprocessing lines and the variables that they set, given `arguments` by column."""
        problem, transform = self._problem, self._problem.transform
        lines, variables = [], []
        for feature in problem.dataset.schema.features:
            argument = arguments[feature.column]
            if feature.category:
                variable = self._create_identifier(feature.name)
                lines.append(f"{variable} = int({self._format_category_test(feature, argument)})")
            else:
                variable = value = argument
                if feature.fill_value is not None:
                    value = f"{format_exact(feature.fill_value)} if {argument} is None else {argument}"
                lines.append(f"{variable} = {'number' if problem.is_exact else 'float'}({value})")
            variables.append(variable)
        for factor_indices in transform.products:
            variable = self._create_identifier("product")
            lines.append(f"{variable} = {' * '.join(variables[index] for index in factor_indices)}")
            variables.append(variable)
        for variable, mean, deviation in zip(variables, transform.means, transform.deviations, strict=False):
            lines.append(f"{variable} = ({variable} - {mean!r}) / {deviation!r}")
        return lines, variables

    def _format_category_test(self, feature: Feature, argument: str) -> str:
        """Return the expression that tests whether `argument` is the category of the one-hot `feature`."""
        key = normalize_category(feature.category)
        if self._category_key_counts[feature.column, key] > 1:  # such as Aa beside aa
            return f'" ".join(str({argument}).split()) == {feature.category!r}'
        return f"word({argument}) == {key!r}"

    def _generate_hidden_layers(self, input_variables: list[str]) -> tuple[list[str], list[str]]:
        """Return the lines that pass `input_variables` through any hidden layers, and the last variables."""
        model = self._model
        if not isinstance(model, NetworkModel):
            return [], input_variables
        lines: list[str] = []
        for units in model.architecture.layer_slices[:-1]:
            variables = [self._create_identifier(f"h{index + 1}") for index in range(units.start, units.stop)]
            for variable, unit in zip(variables, model.units[units], strict=True):
                lines += self._generate_score_lines(unit, input_variables)
                lines.append(f"{variable} = {ACTIVATION_EXPRESSIONS[model.architecture.activation]}")
            input_variables = variables
        return lines, input_variables

    def _generate_numeric_lines(self, input_variables: list[str]) -> Iterator[str]:
        """Yield the lines that compute and return a network's outputs from `input_variables`."""
        model = self._model
        assert isinstance(model, NetworkModel)
        output = model.architecture.output
        if len(model.output_units) == 1:
            yield from self._generate_score_lines(model.output_unit, input_variables)
            yield f"return {ACTIVATION_EXPRESSIONS[output]}"
            return
        yield "scores = []"
        for unit in model.output_units:
            yield from self._generate_score_lines(unit, input_variables)
            yield "scores.append(score)"
        if output == "softmax":
            yield "scores = [exp(score - max(scores)) for score in scores]"
            yield "return [score / sum(scores) for score in scores]"
        else:
            yield (
                "return scores"
                if output == "linear"
                else f"return [{ACTIVATION_EXPRESSIONS[output]} for score in scores]"
            )

    def _generate_multiclass_lines(self, input_variables: list[str]) -> Iterator[str]:
        """Yield the lines that score `input_variables` for each class, and return the top class."""
        yield "scores = {}"
        for class_name, unit in zip(self._problem.class_names, self._model.output_units, strict=True):
            yield from self._generate_score_lines(unit, input_variables)
            yield f"scores[{class_name!r}] = score"
        yield "return max(scores, key=scores.get)  # on a tie, the first"

    def _generate_binary_lines(self, input_variables: list[str]) -> Iterator[str]:
        """Yield the lines that score `input_variables` through any kernel, and apply the threshold."""
        output = self._model.output_unit
        if expressions := self._problem.learner.generate_feature_code(input_variables, self._format_literal):
            nonzero_indices = [index for index, weight in enumerate(output.weights) if weight] or [0]
            sparse_unit = Unit(tuple(output.weights[index] for index in nonzero_indices), output.bias)
            yield from self._generate_score_lines(sparse_unit, [expressions[i] for i in nonzero_indices])
        else:
            yield from self._generate_score_lines(output, input_variables)
        decision_rule = self._problem.decision_rule
        comparison = ">=" if decision_rule.tie_label else ">"
        comment = ""
        if decision_rule.threshold is not None:
            comment = f"  # the score of probability {format_exact(decision_rule.threshold)}"
        yield f"return int(score {comparison} {format_exact(decision_rule.score_threshold)}){comment}"

    def _generate_score_lines(self, unit: Unit, operands: Sequence[str]) -> Iterator[str]:
        """Yield the lines that set `score` to the weighted sum of `operands` under `unit`, left to right."""
        yield ""
        for index, (weight, operand) in enumerate(zip(unit.weights, operands, strict=True)):
            yield f"score {'+=' if index else '='} {self._format_literal(weight)} * {operand}"
        yield f"score += {self._format_literal(unit.bias)}  # the bias"

    def _format_literal(self, value: Number) -> str:
        """Return `value` as Python source: a Fraction in exact arithmetic, and a float otherwise."""
        if self._problem.is_exact:
            return f'Fraction("{format_exact(value, ratio=True)}")'
        return repr(float(value))

    def _create_identifier(self, text: str) -> str:
        """Return and reserve an unused Python identifier that resembles `text`."""
        characters = (
            character if f"a{character}".isidentifier() else " "
            for character in unicodedata.normalize("NFKC", text)
        )
        stem = unicodedata.normalize("NFKC", "_".join("".join(characters).split()))
        if not stem.isidentifier() or stem.startswith("__"):
            stem = f"x_{stem}"
        name = stem
        suffixes = chain(["_"], (f"_{number}" for number in count(2)))
        while name in self._used_names or keyword.iskeyword(name):
            name = stem + next(suffixes)
        self._used_names.add(name)
        return name
