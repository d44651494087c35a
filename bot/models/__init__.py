"""Downloads, installs and runs the local models that engines and checks use."""
