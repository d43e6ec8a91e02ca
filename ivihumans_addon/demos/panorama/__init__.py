"""The panorama demo."""

NUMBER = 6
SUMMARY = "A guide walks and talks inside a photograph of a courtyard"
NEEDS = ("story",)
