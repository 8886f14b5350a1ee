name: tableread
description: Run tableread's scenarios against an agent, write the job summary and keep the reports
branding: {icon: book-open, color: blue}

inputs:
  scenarios:
    description: Selectors, such as `lessons approval tests/scenarios`. By default the project file's, or else the lessons
    default: ""
  agent:
    description: A manifest file or a built-in agent. By default the project file's
    default: ""
  arguments:
    description: Further arguments of `tableread run`, quoted as in a shell, such as `--strict -- python3 agent.py`
    default: ""
  working-directory:
    description: The folder to run in
    default: .
  artifact-name:
    description: The name of the artifact with the reports. Give each job of a matrix its own
    default: tableread-reports

outputs:
  reports:
    description: The folder that holds report.html, report.json and junit.xml
    value: ${{ steps.run.outputs.reports }}

runs:
  using: composite
  steps:
    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # By variables, so that no input is ever read as shell code.
      env:
        INPUT_SCENARIOS: ${{ inputs.scenarios }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: bash "$GITHUB_ACTION_PATH/packages/action/run"
    - if: ${{ !cancelled() && steps.run.outputs.reports != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.run.outputs.reports }}
