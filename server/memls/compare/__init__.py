"""Whether two notes or statements are alike, or disagree."""
