package metrics

type Gauge struct {
	Name    string
	Samples [8]int
}
