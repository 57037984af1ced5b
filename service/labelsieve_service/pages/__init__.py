"""The two web pages. They load nothing from other hosts."""
