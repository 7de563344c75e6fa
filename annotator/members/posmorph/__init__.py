"""The syllable tagger of Shin, Park and Lee 2023."""
