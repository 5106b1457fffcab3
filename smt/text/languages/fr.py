"""French."""

from smt.text.languages.language import Language, words
from smt.text.languages.wording import Wording, phrases

LANGUAGE = Language(
    abbreviations=words("MM etc cf"),
    proclitics=(*(f"{letter}'" for letter in "cdjlmnst"), "qu'", "jusqu'", "lorsqu'"),
    quotes=("«\u00a0", "\u00a0»"),
    wording=Wording(
        homonyms=words(
            "un une neuf premier première premiers premières mars degré degrés pied pieds pouce "
            "pouces livre livres nœud nœuds mille"
        ),
        ordinal_endings={"one": "er", "other": "e"},
        range_words=phrases("à, et, ou"),
        labels=phrases("numéro, code, compte, tél, téléphone, appelez"),
        unit_names={
            "mass-kilogram": "kilo/kilos",
            "krona": "couronne/couronnes",
            "dollar": "dollar/dollars",
        },
        prepositions=words("depuis avant après entre et pour dès est"),
        before_dates=("le",),
    ),
    function_words=words(
        "le la les l' un une des du de d' et ou mais que qui dont à au aux en dans sur par pour "
        "avec il elle ils elles nous vous je tu on ce cette ces est sont être avoir ne n'"
    ),
    minor_words=words("le la les un une des du de et ou à au aux en"),
    negators=words("pas jamais rien aucun aucune sans non nul nulle"),
    weak_negators=words("ne n' ni plus personne guère"),
    negating_words=("non-",),
    plain_negator="pas",
    titles=words("m mme mlle monsieur madame"),
)
