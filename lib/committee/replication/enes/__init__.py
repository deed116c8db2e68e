"""The experiments of Enes (2016): their protocol, tables and claims."""
