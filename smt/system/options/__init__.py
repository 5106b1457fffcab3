"""The translation options that the search chooses among."""
