has_x86_64_v3: bool
