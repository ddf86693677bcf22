#include "grammar.h"

#include <stddef.h>

const quantity quantities[] = {
    {"length", 0.3, 2, 1e-3, 1e6, SCALED},
    {"extent", 0.3, 2, 1e-9, 1e6, SCALED | MAY_BE_ZERO},
    {"offset", 0, 1.5, 1e-9, 1e6, SCALED | MAY_BE_ZERO},
    {"coordinate", -2, 2, 1e-9, 1e6, SCALED | MAY_BE_ZERO | SIGNED},
    {"spacing", 1, 4, 1e-3, 3e5, SCALED},
    {"mass", 0.5, 100, 1e-6, 1e15, 0},
    {"moment", 1, 1.9, 1e-12, 1e27, 0},
    {"speed", 0, 8, 1e-40, 1e6, MAY_BE_ZERO},
    {"force", 0, 2000, 1e-40, 1e15, MAY_BE_ZERO},
    {"drag", 0, 30, 1e-40, 1e15, MAY_BE_ZERO},
    {"charge", -5, 5, 1e-40, 1e15, MAY_BE_ZERO | SIGNED},
    {"damping", 0, 1, 1e-40, 1e6, MAY_BE_ZERO},
    {"friction", 0, 1, 1e-40, 1e3, MAY_BE_ZERO},
    {"share", 0, 1, 1e-40, 1, MAY_BE_ZERO},
    {"cone", 0.1, 1.5, 1e-40, 3.14, MAY_BE_ZERO},
    {"gravity", 0, 20, 1e-40, 1e6, MAY_BE_ZERO},
    {"gm", 1, 100, 1e-40, 1e30, MAY_BE_ZERO | SIGNED},
    {"real", -2, 2, 1e-300, 1e300, MAY_BE_ZERO | SIGNED},
    {"large", -2, 2, 1e-12, 1e12, MAY_BE_ZERO | SIGNED},
    {"rate", 30, 240, 1, 1e4, 0},
    {"step", 1e-3, 1e-2, 1e-6, 1, 0},
    {NULL, 0, 0, 0, 0, 0},
};

/* An item of one of the scene's lists takes one line, so that it can be struck out if it is refused. */
const rule rules[] = {
    {"scene",
     "layers: [shots]\ngroups: [secret]\nparameters: {k: <large>}\n<rate_key?><gravity_key?><sleep?>"
     "<bounds>\n<limits>\n<replication?><history?><presentation?>"
     "bodies: [\n<floor*2><body+6><lagrange_bodies>]\n"
     "templates: [\n<template>]\ninstances: [\n<instance*2>]\n<lagrange>"
     "joints: [\n<joint*4>]\ntimeline: [\n<cue*10><players?>]\nseats: [\n<seat?>]\n",
     NULL},
    {"rate_key", "rate: <rate>\n", NULL},
    {"gravity_key", "gravity: <@gravity>\n|gravity: [0, 0, 0]\n", NULL},
    {"sleep", "sleep: false\n", NULL},
    {"bounds", "bounds: {min: [-1e9, -1e9, -1e9], max: [1e9, 1e9, 1e9]}", "bounds: {}|bounds: {min: [-3, -3, -3]}"},
    {"limits", "limits: {force: 1e15, impulse: 1e15, lever_arm: 1e6, duration: 1e9}", NULL},
    {"replication",
     "replication: {rate: <rate>, position_step: <step>, rotation_bits: <bits>, velocity_step: <velocity_step>, "
     "budget: <budget>}\n",
     NULL},
    {"budget", "0|2000|1e9", NULL},
    {"bits", "12", "4|20"},
    {"velocity_step", "<step>", "0|10"},
    {"history", "history: 0.025\n", NULL},
    {"presentation",
     "version: 1\ndescription: random\nuser: [<real>]\nseed: 9007199254740991\ngrace: <share>\n"
     "keys: [\n{press: [w], thrusters: [{name: t0, throttle: <share>}]},\n]\nview: {eye: <place>, target: <place>}\n",
     NULL},
    {"seat", "{name: seat, count: 2, template: pair, position: <place><rotation?>, spacing: <@offset>},\n", NULL},

    {"floor",
     "{motion: static, position: <place>, shapes: [{<ground><material?>}]},\n|"
     "{motion: static, position: <site>, shapes: [{box: {size: [1e6, <length>, 1e6]}<material?>}]},\n",
     NULL},
    {"ground", "box: {size: [<spacing>, <length>, <spacing>]}|<surface>", NULL},
    {"body", "{name: b#, position: <place>, <anything>},\n", NULL},
    {"anything", "<dynamic>|<dynamic>|<dynamic>|<solid><rotation?>, <lock>|<kinematic>|<shapeless>", NULL},
    {"dynamic", "<solid><rotation?><velocity?><spin?><center?><inertia?>", NULL},
    {"solid", "shapes: [<shape+2><sensor?>]<weight><dampings?><craft><labels?><charge_key?>", NULL},
    {"weight", ", mass: <mass>|, mass: <mass>|", NULL},
    {"shapeless", "mass: <mass><inertia><velocity?><spin?><craft>", NULL},
    {"kinematic",
     "motion: kinematic, shapes: [<shape*1><sensor?>{<ground>}]<rotation?><velocity?><spin?><center?><rays?>", NULL},
    {"rotation", ", rotation: <quaternion>", NULL},
    {"quaternion", "[<real>, <real>, <real>, <real>]|[0, 0, 1, 1]|[1, 0, 0, 0]", NULL},
    {"direction", "[<real>, <real>, <real>]|[0, 1, 0]|[0, -1, 0]|[-1, 0, 0]", NULL},
    {"velocity", ", velocity: <@speed>", NULL},
    {"spin", ", angular_velocity: <@speed>", NULL},
    {"center", ", center_of_mass: <@offset>", NULL},
    {"inertia", ", inertia: [1, 1.5, 2]|, inertia: [2, 3, 4, 0.5, -0.3, 0.2]",
     ", inertia: [1e-12, 1e-12, 1e-12]|, inertia: [1e27, 1e27, 1e27]|, inertia: [1e-12, 1e27, 1e27]|"
     ", inertia: [<moment>, 1e27, 1e27]|, inertia: [1, 1, 1e-12]|, inertia: [1, 1, 2, 0.9999, 0, 0]"},
    {"dampings", ", linear_damping: <damping>, angular_damping: <damping>", NULL},
    {"charge_key", ", charge: <charge>", NULL},
    {"lock",
     "lock: {position: [z], rotation: [x, y]}|lock: {rotation: [x, y, z]}|lock: {position: [x, y, z]}|"
     "lock: {position: [x, y, z], rotation: [x, y, z]}",
     NULL},
    {"labels", ", report_contacts: true|, report_contacts: true|, layers: [shots], mask: [default]|, group: secret",
     NULL},

    {"shape", "{<convex><shape_position?><rotation?><material?>}, ", NULL},
    {"sensor", "|{<convex>, sensor: true}, ", NULL},
    {"shape_position", ", position: <@offset>", NULL},
    {"material", ", density: <mass>|, friction: <friction>, restitution: <share>|, restitution: 1", NULL},
    {"convex",
     "box: {size: [<length>, <length>, <length>]}|sphere: {radius: <length>}|"
     "capsule: {radius: <length>, length: <extent>}|hull: {points: [<hull>]}",
     NULL},
    {"hull", "<point><point><point><point><point+6>|[0, 0, 0], [<length>, 0, 0], [0, <length>, 0], [0, 0, <length>]",
     "[0, 0, 0], [<length>, 0, 0], [0, 0, <length>], [0, 3e-4, 0], [0, 0, 0], <flat_point*6>|"
     "[1e6, 0, 0], [1e6, 1, 0], [1e6, 0, 1], [999999, 0, 0]"},
    {"point", "[<coordinate>, <coordinate>, <coordinate>], ", NULL},
    {"flat_point", "[<coordinate>, 0, <coordinate>], ", NULL},
    {"surface",
     "mesh: {vertices: [<vertex><vertex><vertex><vertex><vertex>], indices: [0, 1, 2, <triangle+8>]}|"
     "heightfield: {columns: 3, rows: 3, spacing: <spacing>, heights: [<row><row><row>]}, position: <@offset>|"
     "mesh: {vertices: [[-1e6, 0, -1e6], [0, 0, 1e6], [1e6, 0, -1e6], <vertex>], indices: [0, 1, 2, 2, 1, 3]}",
     NULL},
    {"vertex", "<point>|<flat_point>", "[0, 0, 0], |[<coordinate>, 0, 0], |[<coordinate>, 1e-30, 0], "},
    {"triangle", "<corner>, <corner>, <corner>, ", NULL},
    {"corner", "0|1|2|3|4", NULL},
    {"row", "<coordinate>, <coordinate>, <coordinate>, |0, 0, 0, ", NULL},

    {"craft", "|<thrusters><fins?><rays?>|<fins?><rays?>", NULL},
    {"thrusters", ", fuel: <fuel>, thrusters: [<thruster+2>]", NULL},
    {"fuel", "0|<drag>", NULL},
    {"thruster",
     "{name: t#, position: <@offset>, direction: <direction>, max_force: <force>, min_throttle: -1, throttle: <share>, "
     "gimbal: 1.5708<thruster_drag?><fuel_rate?>}, ",
     NULL},
    {"thruster_drag", ", drag: <drag>", NULL},
    {"fuel_rate", ", fuel_rate: <drag>", NULL},
    {"fins", ", fins: [<fin+2>]", NULL},
    {"fin", "{name: f#, position: <@offset><rotation?>, drag: [<drag>, <drag>, <drag>]}, ", NULL},
    {"rays", ", rays: [<ray+3>]", NULL},
    {"ray",
     "{name: r#, position: <@offset>, direction: <direction>, length: <spacing>, stiffness: <force>, "
     "damping: <drag>}, ",
     NULL},

    {"joint", "{name: j#, <ends>, <link><strength?>},\n", NULL},
    {"ends", "a: <who>, b: <who>|a: <who>, b: <who>|b: <who>", NULL},
    {"who", "b<$body>|b<$body>|<someone>", NULL},
    {"link",
     "ball: {at: <place>, axis: <direction><cone_key?><limit?><ball_spring?>}|"
     "hinge: {at: <place>, axis: <direction><limit?><spring?>}|slider: {axis: <direction><limit?><spring?>}|"
     "weld: {}|weld: {at: <place>}|distance: {at_a: <place>, at_b: <place><rope?><spring?>}",
     NULL},
    {"cone_key", ", cone: <cone>", NULL},
    {"limit", ", limit: {min: -<extent>, max: <extent>}|, limit: {min: <coordinate>}|, limit: {max: <coordinate>}",
     ", limit: {min: 0, max: 0}|, limit: {min: 1e6, max: 1e6}"},
    {"rope", ", limit: {max: <extent>}|, limit: {min: <extent>}", NULL},
    {"ball_spring", ", spring: {stiffness: <force>, damping: <drag>}", NULL},
    {"spring", "<ball_spring>|, spring: {stiffness: <force>, rest: <extent>}|, spring: {damping: <drag>}", NULL},
    {"strength", ", break_force: <force>|, break_torque: <force>", NULL},

    {"template",
     "{name: pair, bodies: [{name: head, <dynamic>}, {name: tail, position: <@offset>, <anything>}], "
     "joints: [{name: neck, a: head, b: tail, <neck>}]},\n",
     NULL},
    {"neck", "weld: {}|hinge: {at: <@offset>, axis: <direction><limit?><spring?>}|ball: {at: <@offset>}", NULL},
    {"instance", "{name: i#, <copy><grid?>},\n", NULL},
    {"copy", "template: pair, position: <place><rotation?><velocity?><spin?>", NULL},
    {"grid", ", grid: {count: [2, 1, 2], spacing: <@offset>}", NULL},

    /* These three choose alike, so that a scene names only the bodies that it has. */
    {"lagrange_bodies", "=||<mechanism_bodies>|<landscape_bodies>", NULL},
    {"lagrange",
     "=|potentials: [\n<potential+3>]\n|<potentials?>mechanisms: [\n<mechanism>]\n|<potentials?><landscapes>", NULL},
    {"someone", "=b0|b0|m<bit>|v<bit>", NULL},
    {"bit", "0|1", NULL},

    {"potentials", "potentials: [\n<potential+2>]\n", NULL},
    {"potential", "{<source><couples?>},\n", NULL},
    {"source",
     "point_mass: {position: <place>, gm: <gm>}|point_mass: {body: <who>, gm: <gm>}|"
     "expression: \"<real> * <of_place>\"|expression: \"<of_place> * <of_place> + <of_place>\"",
     NULL},
    {"couples", ", couples: charge", NULL},
    {"of_place", "<function>(<axis>)|<axis>^2|<axis>", "<singular>(<axis>)|<axis>^<large>|atan2(<axis>, <axis>)"},
    {"axis", "x|y|z|y|t|(x^2 + y^2 + z^2)|(k * y)", NULL},
    {"function", "sin|cos|abs", NULL},
    {"singular", "1 / |log|sqrt|tan|exp|1e300 * |exp(1) ^ exp|1 / abs", NULL},

    {"mechanism_bodies",
     "{name: m0, position: <place>, <solid><center?>},\n{name: m1, position: <place>, <solid><inertia?>},\n", NULL},
    {"mechanism",
     "{name: works, coordinates: [{name: p, value: <large>, rate: <large>}, {name: q, value: <real>, rate: <real>}], "
     "bodies: [<placements>]<own_potential?><constraints?>},\n",
     NULL},
    {"placements",
     "{body: m0, position: [sin(p), -cos(p), 0]}, {body: m1, position: [\"sin(p) + <of_q>\", q, \"<of_q>\"]}|"
     "{body: m0, position: [p, q, \"<of_q>\"]}, {body: m1, turns: [<turn+2>]}|"
     "{body: m0, position: [p * cos(q), p * sin(q), 0], turns: [<turn*1>]}|"
     "{body: m0, turns: [{axis: <direction>, angle: p}, {axis: <direction>, angle: q}]}|"
     "{body: m0, position: [\"<of_q>\", \"<large> * p\", \"<large> * q\"]}",
     NULL},
    {"turn", "{axis: <direction>, angle: \"<of_q>\"}, ", NULL},
    {"of_q", "<function>(<variable>)|<variable>^2|<large> * <variable>|max(<variable>, <variable>)",
     "<singular>(<variable>)|<variable>^<large>|atan2(<variable>, <variable>)|<real> * <variable>"},
    {"variable", "p|q|p|q|t|(p - q)|(k * p)|(0.1 - t)", NULL},
    {"own_potential", ", potential: \"<real> * <of_q>\"", NULL},
    {"constraints", ", constraints: [<constraint+3>]", NULL},
    {"constraint", "{expression: \"<condition>\"}, |{expression: \"<condition>\", one_sided: true}, ", NULL},
    {"condition", "<of_q> - <variable>|1 - sqrt(p^2 + q^2)|<large> - <variable>", "p - t|-p|q^2|<real> * q|0"},

    {"landscape_bodies",
     "{name: land, motion: static, position: <site>, shapes: [{heightfield: {columns: 3, rows: 3, spacing: <spacing>, "
     "<relief>}}]},\n{name: v0, position: <site>, <dynamic>},\n{name: v1, position: <place>, <dynamic>},\n",
     NULL},
    {"relief", "heights: [<row><row><row>]|expression: \"<coordinate> * <of_land> + <of_land>\"", NULL},
    {"of_land", "<function>(x)|<function>(z)|sin(<large> * x)", "<singular>(x - 0.3)|sqrt(x^2 + z^2)|sqrt(abs(z))"},
    {"landscapes",
     "landscapes: [\n{ground: land, vehicles: [{body: v0<riding?>}]},\n"
     "{ground: land, vehicles: [{body: v1, stick: true}]},\n]\n",
     NULL},
    {"riding", ", stick: true|, clearance: <coordinate>", NULL},

    {"cue", "{tick: <tick>, <command>},\n", NULL},
    {"tick", "0|1|2|3|5|8|9|13|19|21", NULL},
    {"players",
     "{tick: 0, player: ann, join: {role: operator}},\n{tick: <tick>, player: ann, <command>},\n"
     "{tick: <tick>, player: ann, <parting>},\n",
     NULL},
    {"parting", "release: {}|leave: {}|drop: {}|take: {body: <who>}|send: {name: hello}", NULL},
    {"command", "<drive>|<drive>|<drive>|<set>|<set>|<edit>|<game>", NULL},
    {"set", "set: {body: <who><change>}", NULL},
    {"drive",
     "throttle: {body: <who>, thruster: t0, value: <share>}|gimbal: {body: <who>, thruster: t0, direction: "
     "<direction>}|"
     "force: {<push>, ticks: <ticks>}|impulse: {<push>}|impulse: {<push>}",
     NULL},
    {"ticks", "1|7|1000000", NULL},
    {"push", "body: <who>, <frame>: <@force><at?>", NULL},
    {"frame", "world|local", NULL},
    {"at", ", at_local: <@offset>|, at_world: <place>", NULL},
    {"change",
     ", position: <place><rotation?>|<velocity><spin?>|<spin>|, mass: <mass><inertia?>|<center>|<dampings>|, <lock>|"
     ", motion: static|, motion: kinematic|, motion: dynamic|, fuel: <drag>|<charge_key>|<labels>|"
     ", friction: <friction>, restitution: <share>|, thrusters: [{name: t0, max_force: <force>, drag: <drag>}]|"
     ", fins: [{name: f0, position: <@offset>}]|, rays: [{name: r0, stiffness: <force>}]",
     NULL},
    {"edit",
     "spawn: {body: {position: <place>, <anything>}}|spawn: {instance: {<copy>}}|spawn: {joint: {<ends>, <link>}}|"
     "remove: {body: <who>}|remove: {joint: j0}|remove: {instance: i0}|remove: {id: 1}",
     NULL},
    {"game",
     "tell: {name: news, data: <real>}|property: {name: score, body: <who>, value: <real>}|give: {body: <who>}|<edit>",
     "show: {player: ann, groups: [secret]}|kick: {player: ann}|finish: {}"},
    {"input", "{<command>}|{<command>}|{<command>}|{<command>}|{pause: {}}|{resume: {}}|{resume: {}}", NULL},

    {"query", "{<search><sensors?><when?>}|{<search>}|{<report>}", NULL},
    {"search",
     "ray: {origin: <place>, direction: <direction>, distance: <spacing>}|"
     "cast: {origin: <place>, direction: <direction>, distance: <spacing>, shape: <probe>}|"
     "overlap: {origin: <place>, shape: <probe>}",
     NULL},
    {"probe", "{<convex><shape_position?><rotation?>}", NULL},
    {"sensors", ", sensors: true", NULL},
    {"when", ", tick: <tick>.5", NULL},
    {"report", "inspect: {body: <who>}|mechanisms: {}|field: {body: <who>}|outline: {}|workings: {}|workings: {}",
     NULL},
    {NULL, NULL, NULL},
};

_Static_assert(sizeof rules / sizeof *rules <= MOST_RULES, "raise MOST_RULES");
