//go:build other

package metrics

func (g *Gauge) Publish(to *[]*string) { *to = append(*to, &g.Name) }
