"""The model that labels text for `compact`: the ranker, with signals from a frozen RoBERTa."""
