"""Early rejection of the pocket's candidate weights: most exceed the best error count on part of the rows."""

import numpy as np

from perceptron.data.matrix import Array
from perceptron.models.metrics import Examples
from perceptron.models.prediction import DecisionRule

MIN_PARTITION_ROWS = 600
MAX_PARTITIONS = 12


class CandidateFilter:
    """Counts errors one partition of `examples` at a time. It does nothing for a small dataset."""

    def __init__(self, examples: Examples, decision_rule: DecisionRule) -> None:
        row_count = len(examples.labels)
        partition_count = min(MAX_PARTITIONS, row_count // MIN_PARTITION_ROWS + 1)
        self._decision_rule = decision_rule
        self._partitions = []
        if partition_count > 1:
            for offset in range(partition_count):
                # Partitions are interleaved, since the rows may be sorted by class.
                indices = np.arange(offset, row_count, partition_count)
                self._partitions.append((examples.inputs.select_rows(indices), examples.targets[indices]))

    def prune_candidates(self, candidates: Array, best_error_count: int | None) -> Array:
        """Return indices into `candidates`, which has a row of scaled weights for each candidate.

        They include the first candidate with the fewest errors, if that is below `best_error_count`.
        """
        indices = np.arange(len(candidates))
        if best_error_count is None or not self._partitions:
            return indices
        error_counts = np.zeros(len(candidates), np.int64)
        for inputs, targets in self._partitions:
            error_counts += self._decision_rule.count_errors(candidates[indices], inputs, targets)
            is_viable = error_counts < best_error_count
            indices, error_counts = indices[is_viable], error_counts[is_viable]
            if not len(indices):
                return indices
        return indices[[error_counts.argmin()]]
