"""Every staff page and command, on small, large and awkward inputs."""
