"""Chains -> individuals that hold across documents and languages.

Identity is a function of the set of profiles in a store, so it cannot depend on the order in which documents came.
"""
