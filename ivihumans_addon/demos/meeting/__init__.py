"""The meeting demo."""

NUMBER = 9
SUMMARY = "Two people shake hands in a lobby, hand over a folder, sit and talk; a third waves"
