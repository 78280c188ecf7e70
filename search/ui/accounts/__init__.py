"""The pages of accounts and posts."""
