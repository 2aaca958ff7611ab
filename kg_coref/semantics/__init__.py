"""Resolution -> statements: who said what, who did what to whom, who is what."""
