package corostate

import "github.com/corogen/corogen/runtime/internal/savefile"

// Diff describes the difference between two states that is nearest to their roots: the path of a
// field or a task's variable, and what each has there. It returns "" if they are equal.
//
// When the Checksums of two peers differ, have one send its [Marshal], and Diff that with the other's.
func Diff[T any](a, b *T, opts ...Option) (string, error) {
	config, err := configure(opts)
	if err != nil {
		return "", err
	}
	difference, err := savefile.Difference(a, b, config)
	if difference == nil {
		return "", err
	}
	return difference.Error(), nil
}
