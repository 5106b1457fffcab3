from . import align as align
from . import documents as documents
from . import evaluate as evaluate
from . import lm as lm
from .compat.moses_export import export_moses as export_moses
from .compat.moses_import import import_moses as import_moses
from .documents.pairing.pairing import pair as pair
from .evaluate.translation import score as score
from .formats.links.links import Links as Links
from .formats.links.links import MarkedLinks as MarkedLinks
from .runtime.errors import SmtError as SmtError
from .runtime.workspace import workspace as workspace
from .system.adapt.batch import Lesson as Lesson
from .system.settings import Settings as Settings
from .system.terms.glossary import Glossary as Glossary
from .system.training.pipeline import train_translator as train_translator
from .system.translation import Doubt as Doubt
from .system.translation import Translation as Translation
from .system.translator import Translator as Translator
from .text.corpora.pairs import read_pairs as read_pairs
from .text.corpora.sources import read_parallel as read_parallel
from .text.corpus import Corpus as Corpus
from .text.parallel import ParallelCorpus as ParallelCorpus
from .text.splitter import Splitter as Splitter
from .text.tokenizer import tokenize as tokenize
from .training import train as train

__version__: str
