from . import merge as merge
from .aligner import METHODS as METHODS
from .aligner import Aligner as Aligner
from .aligner import Step as Step
from .dictionary import WordTable as WordTable
from .links import Alignment as Alignment
from .models.recipes import MODELS as MODELS
from .models.recipes import Recipe as Recipe
