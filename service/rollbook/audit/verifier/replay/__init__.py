"""What needs the rules: each entry is put to the referee again, and held against its answer."""
