"""What any layer may use: errors, files, threads, Java's random stream and type aliases."""
