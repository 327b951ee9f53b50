package lua_test

import "fmt"

// tableEdits makes a script that changes a table at random, and logs its order and length.
// Redis's collector is stopped meanwhile, because it forgets where removed keys were.
func (g *generator) tableEdits() string {
	return prelude + "local t\ncollectgarbage('stop')\n" + g.repeat(4, "\n", func() string {
		return g.fill("t = "+g.pick(tableSources...), g.tablePart) + "\n" + g.repeat(g.IntN(40), "\n", func() string {
			return g.fill(g.pick(tableTemplates...), g.tablePart)
		}) + "\nlog(t, #t)"
	}) + "\ncollectgarbage('restart')\nreturn out"
}

var tableSources = []string{
	"{}", "{ {{fields}} }", "{ {{fields}} }", "{ {{fields}} unpack({1, nil, 3, 4}, 1, {{index}}) }",
	"(function(...) return arg end)(unpack({1, nil, 3}, 1, {{index}}))",
	`cjson.decode('[' .. ('1,'):rep({{index}}) .. '1]')`, `cjson.decode('{"id":1,"name":2,"tags":3,"at":4,"by":5}')`,
	"cmsgpack.unpack(cmsgpack.pack({ {{fields}} }))", "cmsgpack.unpack(cmsgpack.pack({('x'):rep({{index}}):byte(1, -1)}))",
	"redis.call('mget', ('k'):rep({{index}}):byte(1, -1))",
}

var tableTemplates = []string{
	"t[{{key}}] = {{value}}", "t[{{key}}] = {{value}}", "t[{{key}}] = {{value}}", "t[{{index}}] = {{value}}", "t[#t+1] = 1",
	"table.insert(t, 2)", "table.insert(t, {{index}}, 3)", "table.remove(t)", "table.remove(t, {{index}})", "log(#t)", "log(t)",
	"for i = {{index}}, {{index}} do t[i] = {{value}} end", "t[next(t) or 1] = nil",
}

func (g *generator) tablePart(name string) string {
	switch name {
	case "index":
		return fmt.Sprint(1 + g.IntN(20))
	case "value":
		return g.pick("1", "2", "3", "nil")
	case "key":
		return g.fill(g.pick("{{index}}", "'k{{index}}'", "'k{{index}}'", "-{{index}}", "{{index}}.5", "{{index}}e9", "0", "true", "false",
			`('long\233'):rep({{index}})`), g.tablePart)
	}
	return g.repeat(g.IntN(1<<g.IntN(8)), "", func() string {
		return g.fill(g.pick("{{value}}, ", "{{value}}, ", "[{{key}}] = {{value}}, "), g.tablePart)
	})
}
