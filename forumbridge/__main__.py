from forumbridge.cli import main

main(prog_name="forumbridge")
