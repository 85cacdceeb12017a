"""All that is fixed at reset: the protocol, the patients and the proposals."""
