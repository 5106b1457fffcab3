from .memory.entries import Memory as Memory
from .translator import DocumentTranslator as DocumentTranslator
