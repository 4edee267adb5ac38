package brief

// AboutMasks follows the first message in which a secret is masked.
const AboutMasks = "([secret:…] stands for a hidden value. Where you edit or rewrite a file that has one, copy it unchanged.)"
