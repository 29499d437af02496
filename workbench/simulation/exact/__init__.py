"""Works out exact odds by running a rule once for every way that its dice can fall."""
