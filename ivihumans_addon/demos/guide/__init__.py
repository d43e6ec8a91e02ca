"""The guide demo."""

NUMBER = 5
SUMMARY = "A guide leads a museum tour, pointing and explaining, with one branch"
NEEDS = ("story",)
