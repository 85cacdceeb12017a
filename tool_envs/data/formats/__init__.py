"""Other people's training rows, read as what they mean: OpenAI's, TRL's, ShareGPT's and Anthropic's."""
