"""HumorLab and its peers, each serving the same items on loopback."""
