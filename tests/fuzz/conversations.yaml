# The seeds of client_messages.c: between them, each message that a client can send.
conversations:
  - main: {scene: parts}
    moves:
      - &dial {dial: {}}
      - &hello
        message: {hello: {max_version: 1, name: bob, features: [events, packed, prediction, properties, lockstep]}}
        ticks: 3
      - input: {tick: 4, ping: 1, acknowledgments: [{tick: 1, parts: 1}, {tick: 2, parts: 1}]}
      - message: {interest: {radius: 5, center: [1, 0, 0], follow: true, budget: 4000}}
      - input:
          actions:
            - {number: 1, tick: 4, commands: [{take: {body: a}}, {force: {body: a, world: [1, 0, 0], ticks: 3}}]}
            - {number: 2, tick: 5, commands: [{impulse: {body: b, local: [0, 1, 0], at_world: [6, 0, 0]}, seen: 2.5}]}
            - {number: 3, tick: 6, commands: [{release: {}}]}
        ticks: 4
      - {input: {undecodable: 3, acknowledgments: [{tick: 5, parts: 1}]}, ticks: 2}
      - message: {goodbye: {}}
  - main: {scene: parts}
    moves:
      - *dial
      - *hello
      - enclosed:
          number: 1
          commands:
            - spawn: {body: {name: d, shapes: [{hull: {points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}}]}}
            - spawn: {instance: {template: pair, name: e, position: [0, 5, 0]}}
            - spawn: {joint: {name: j, a: d, b: e, ball: {at: [0, 1, 0]}}}
            - set: {body: d, motion: kinematic, velocity: [0, 1, 0], user: {a: 1}}
      - {input: {actions: [{number: 1, enclosed: true}]}, ticks: 2}
      - {input: {after: 1, actions: [{number: 2, commands: [{remove: {joint: j}}, {remove: {id: 3}}]}]}, ticks: 2}
  - main: {scene: parts}
    moves:
      - *dial
      - *hello
      - message: {question: {number: 1, query: {tick: 1.5, ray: {origin: [0, 5, 0], direction: [0, -1, 0]}}}}
      - message: {question: {query: {mask: [ghost], cast: {direction: [0, -1, 0], shape: {sphere: {radius: 1}}}}}}
      - message: {question: {query: {sensors: true, ignore: a, overlap: {shape: {box: {size: [9, 9, 9]}}}}}}
      - message: {question: {query: {inspect: {body: craft}}}}
      - message: {question: {query: {workings: {}}}}
      - message: {fetch: {hash: 1}}
      - {message: {probe: {}}, ticks: 2}
  - main: {scene: lagrange}
    moves:
      - *dial
      - {message: {hello: {max_version: 1, visitor: true, interest: {radius: 9}}}, ticks: 2}
      - message: {question: {query: {mechanisms: {name: pendulum}}}}
      - message: {question: {query: {field: {body: car}}}}
      - {message: {question: {query: {outline: {}}}}, ticks: 1}
      - {input: {actions: [{number: 1, commands: [{set: {body: bob, mass: 2}}, {remove: {body: car}}]}]}, ticks: 2}
  - keyed: true
    main: {scene: game}
    moves:
      - dial: {player: bob, room: main, role: player}
      - *hello
      - input:
          actions:
            - number: 1
              commands:
                - throttle: {body: red2, thruster: main, value: 1}
                - gimbal: {body: red2, thruster: main, direction: [0.1, 1, 0]}
              hold: {ticks: 2, then: [0, 0, 1, 0]}
            - {number: 2, commands: [{send: {name: fire, data: {power: 1, taunt: boo, aim: [1, 0, 0]}}}]}
        ticks: 4
      - {hang_up: true, ticks: 1}
      - dial: {player: bob, room: main, role: player, handshake: unsealed}
      - *hello
      - {stall: 2, ticks: 2}
  - keyed: true
    main: {scene: game}
    moves:
      - *dial
      - {message: {hello: {max_version: 1, role: player, seat: red, twin: 1, features: [properties]}}, ticks: 2}
      - {caller: 1, dial: {player: eve}}
      - {caller: 1, message: {hello: {max_version: 1, visitor: true, features: [events]}}, ticks: 2}
      - caller: 1
        input:
          actions:
            - number: 1
              commands:
                - tell: {name: hi, data: [1], group: red}
                - property: {name: p, value: {a: [1]}, player: "ann#1"}
                - give: {body: secret, player: "ann#1"}
                - show: {player: "ann#1", groups: []}
            - {number: 2, tick: 6, commands: [{kick: {player: "ann#1", reason: idle}}]}
            - {number: 3, tick: 7, commands: [{finish: {result: {winner: eve}}}]}
        ticks: 4
  - moves:
      - *dial
      - &lobby {message: {hello: {max_version: 1, lobby: true}}}
      - message: {request: {number: 1, scenes: {}}}
      - {message: {request: {create: {room: r, scene: game, parameters: [{name: speed, value: 1 + 2}]}}}, ticks: 1}
      - {caller: 1, dial: {}}
      - {caller: 1, message: {hello: {max_version: 1, room: r}}, ticks: 2}
      - {message: {request: {pause: {room: r}}}, ticks: 1}
      - {message: {request: {resume: {room: r}}}, ticks: 1}
      - {message: {request: {reset: {room: r, seed: 2}}}, ticks: 2}
      - message: {request: {play: {room: r, speed: 2}}}
      - {message: {request: {close: {room: r}}}, ticks: 2}
      - message: {request: {result: {room: r}}}
      - message: {request: {rooms: {ended: true}}}
  - main: {scene: game, lockstep: {}}
    moves:
      - *dial
      - *hello
      - input:
          actions: [{number: 1, commands: [{throttle: {body: red2, thruster: main, value: 1}}]}]
          step: {number: 1, ticks: 2, action: 1}
        ticks: 2
      - {input: {step: {number: 2}}, ticks: 2}
  - moves:
      - *dial
      - *lobby
      - {message: {open_batch: {number: 1, scene: lagrange, rooms: 2}}, ticks: 1}
      - message:
          open_batch:
            scene: game
            seat: red
            controls: [{body: secret, force: [1, 0, 0]}, {message: fire}]
            bodies: [secret]
            properties: [fired]
        ticks: 1
      - {message: {step_batch: {ticks: 2}}, ticks: 1}
      - {message: {step_batch: {ticks: 0, resets: [{seed: 1, parameters: [{name: speed, value: "3"}]}]}}, ticks: 1}
  - keyed: true
    moves:
      - dial: {handshake: none}
      - message: {offer: {}}
      - bytes: {outside: true}
      - message: {ticket: {claims: a.b}}
