"""JSON Schemas that someone else wrote: following their references, reading their form, and validating by them."""
