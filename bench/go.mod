module github.com/minired/minired/bench

go 1.26.0

require github.com/minired/minired v0.0.0

replace github.com/minired/minired => ../
