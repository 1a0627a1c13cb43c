"""The only code that touches the JVM. It takes and gives arrays, text and bytes."""
