"""From a judgement of any kind of label to the flags, and to the self-test of those flags."""
