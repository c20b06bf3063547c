"""What phpBB and MyBB, the two programs that owners host themselves, have in common."""
