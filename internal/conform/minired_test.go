package conform_test

import "testing"

func TestMiniredOnAllFamilies(t *testing.T) {
	t.Parallel()
	wantNoDifference(t, check(t, minired(t), options(400)), 95)
}

func TestMiniredOnTheFiveTypes(t *testing.T) {
	t.Parallel()
	o := options(500)
	o.Families = []string{"string", "list", "hash", "set", "sorted-set"}
	wantNoDifference(t, check(t, minired(t), o), 99)
}
