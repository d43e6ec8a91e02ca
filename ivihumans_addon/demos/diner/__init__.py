"""The diner demo."""

NUMBER = 1
SUMMARY = "Customers queue, order, carry a meal to a seat, eat and leave; a plate is dropped"
NEEDS = ("crowds",)
