foreach(topic IN ITEMS api games library sandbox saves)
    tl_add_test(rules_${topic} SOURCES ${topic}.c LINK tl_import tl_reader tl_rules)
    target_compile_definitions(test_rules_${topic} PRIVATE SCENES="${PROJECT_SOURCE_DIR}/server/scenes")
endforeach()
