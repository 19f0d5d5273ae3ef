# RSpec loads this to write a report of each example beside the user's own formatters. A report that
# stays empty shows a run that was cut short.
module TenterListener
  REPORT = File.join(__dir__, "rspec-#{Time.now.to_i}-#{Process.pid}.json")

  def self.dump_summary(summary)
    require "json"
    results = RSpec.world.all_examples.map { |example| result(example, summary) }.compact
    if summary.errors_outside_of_examples_count > 0
      results << { name: "errors outside of examples", status: "failed", assertionResults: [] }
    end
    File.write(REPORT, JSON.generate(testResults: results))
  end

  def self.result(example, summary)
    status = example.execution_result.status || (:filtered if summary.failure_count == 0)
    groups = example.example_group.parent_groups.reverse.map(&:description)
    # The description of an example without one is made from its last expectation.
    title = example.metadata[:description_args].empty? ? "example" : example.description
    file = File.expand_path(example.metadata[:rerun_file_path])
    status && { name: file, assertionResults: [{ ancestorTitles: groups, title: title, status: status }] }
  end
end

ENV["SPEC_OPTS"] = ENV["SPEC_OPTS"].sub(/ ?--require ('[^']*|\S*)tenter-listener\.rb'?/, "")
File.write(TenterListener::REPORT, "")
# Asking for the reporter now would fix its output before the project's settings can.
RSpec::Core::Reporter.prepend(Module.new do
  def finish
    register_listener(TenterListener, :dump_summary) if equal?(RSpec.configuration.reporter)
    super
  end
end)
