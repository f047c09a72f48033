"""What makes a log checkable: canonical bytes, seeds, seals, the tree, receipts and the verifier."""
