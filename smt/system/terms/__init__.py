"""Find a glossary's terms in a sentence, in any form, and inflect their translations to match."""
