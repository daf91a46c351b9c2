//go:build !other

package metrics

func (Gauge) Publish(*[]*string) {}
