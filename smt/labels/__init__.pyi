from .files import project_files as project_files
from .projection import Projector as Projector
from .spans import Span as Span
