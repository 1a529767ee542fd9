"""Drawing plots in terminal cells, from the geometry in `perceptron.geometry`."""

import sys
from types import ModuleType, SimpleNamespace
from typing import cast

# Importing plotext builds its interactive manual, which is over a third of its import time and is unused
# here. plotext has no public way to skip it. If the module is renamed, this line has no effect.
sys.modules.setdefault("plotext._doc.doc", cast(ModuleType, SimpleNamespace(docs=None)))
