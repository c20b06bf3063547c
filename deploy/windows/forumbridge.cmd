@"%~dp0forumbridge-runtime\python.exe" -m forumbridge %*
