package call

// Scripts is a server's loaded scripts and functions, and the one that is running.
type Scripts struct{}
