package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/corogen/corogen/bench/internal/measure"
	"github.com/corogen/corogen/bench/internal/scene"
)

func TestWrite(t *testing.T) {
	r := Row{Name: "Resume", Unit: "ns", Figures: measure.Figures{scene.Corogen: 2.5, scene.Release: 5, scene.Switch: 0.8123, scene.Pull: 1234.5678}}
	r.Add("faster", r.Ratio(scene.Pull, scene.Corogen))
	r.Add("slower", r.Ratio(scene.Corogen, scene.Switch))
	r.Add("exact", 0)
	r.Add("not measured", r.Ratio(scene.Corogen, scene.CPP))
	var got strings.Builder
	Write(&got, []Row{r})
	want := `| Workload | Unit | corogen | release | switch | iter.Pull | goroutines | g++ | ÷ release |
|----------|------|--------:|--------:|-------:|----------:|-----------:|----:|----------:|
| Resume   | ns   |    2.50 |    5.00 |  0.812 |     1,235 |          - |   - |     0.500 |

| Workload | Measure | Measured |
|----------|---------|---------:|
| Resume   | faster  |      494 |
|          | slower  |     3.08 |
|          | exact   |        0 |
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}

func TestChartPlacesRatiosOnALogAxis(t *testing.T) {
	svg := Chart([]Row{
		{Name: "A & B", Figures: measure.Figures{scene.Corogen: 2, scene.Pull: 200}},
		{Name: "off the axis", Figures: measure.Figures{scene.Corogen: 1, scene.Switch: 1e6}},
	})
	if err := xml.Unmarshal(svg, new(struct{})); err != nil {
		t.Fatal(err)
	}
	if s := string(svg); !strings.Contains(s, `d="M685.0 98.0`+markers[scene.Pull].path) || strings.Contains(s, "off the axis") {
		t.Errorf("want one row, with a mark three quarters along:\n%s", s)
	}
}
